<DOC DOCID="vale-02">
<P>A feira de Vale Sereno muda em Junho para o Campo das Oliveiras, junto à Escola Básica. Os feirantes pedem sombra e água.</P>
</DOC>
<DOC DOCID="vale-05">
<P>A Cooperativa do Alvelo vendeu este ano 12 toneladas de castanha para França. Gaspar Nobre, que a dirige, quer duplicar o souto.</P>
</DOC>
